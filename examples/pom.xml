<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.jshmem</groupId>
    <artifactId>jshmem-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>jshmem-examples</artifactId>
  <description>Example programs</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- An example is a source file to run, so it has no package. -->
    <errorprone>-Xplugin:ErrorProne -Xep:DefaultPackage:OFF</errorprone>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem-test-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.jshmem</groupId>
      <artifactId>jshmem-tck</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>${project.basedir}</sourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <includes>
            <include>*.java</include>
          </includes>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes combine.children="append">
              <include>buddy-allocator/src/**/*.java</include>
              <include>spark/*.java</include>
              <include>starter/src/**/*.java</include>
            </includes>
            <!-- The formatter cannot read a compact source file. -->
            <excludes>
              <exclude>Heat.java</exclude>
              <exclude>ConjugateGradient.java</exclude>
            </excludes>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>lint</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <!-- That project stands alone, and integration-tests builds it so. Here it only meets the linters. -->
              <execution>
                <id>lint-buddy-allocator</id>
                <goals>
                  <goal>testCompile</goal>
                </goals>
                <configuration>
                  <compileSourceRoots>
                    <!-- Below its module-info.java, which the class path has no use for. -->
                    <root>${project.basedir}/buddy-allocator/src/main/java/org</root>
                    <root>${project.basedir}/buddy-allocator/src/test/java</root>
                  </compileSourceRoots>
                  <outputDirectory>${project.build.directory}/buddy-allocator</outputDirectory>
                  <useModulePath>false</useModulePath>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:ERROR -XepOpt:NullAway:OnlyNullMarked -XepOpt:NullAway:JSpecifyMode=true</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
